package dev.caravan.model.codec;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls a record's accessors and constructor without reflection, through a class that is generated for it. That is several
 * times as quick, and gives the JIT one small class to compile where reflection spins one for each accessor.
 */
public interface Accessors {
    /** @param member the accessor's place in the list that this was generated from */
    @Nullable
    Object get(Object record, int member);

    Object create(@Nullable Object[] values);

    static Accessors generate(Constructor<?> constructor, List<Method> members) {
        Class<?> type = constructor.getDeclaringClass();
        ClassDesc self = ClassDesc.of(type.getName() + "$Accessors");
        byte[] bytes = ClassFile.of()
                .build(
                        self,
                        builder -> builder.withInterfaceSymbols(describe(Accessors.class))
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.aload(0)
                                                .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "get",
                                        MethodTypeDesc.of(CD_Object, CD_Object, CD_int),
                                        ClassFile.ACC_PUBLIC,
                                        code -> writeGet(code, describe(type), members))
                                .withMethodBody(
                                        "create",
                                        MethodTypeDesc.of(CD_Object, CD_Object.arrayType()),
                                        ClassFile.ACC_PUBLIC,
                                        code -> writeCreate(code, describe(type), constructor.getParameterTypes())));
        try {
            return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                    .defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE)
                    .lookupClass()
                    .asSubclass(Accessors.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot generate the accessors of " + type, e);
        }
    }

    /** {@code switch (member) { case 0: return record.first(); ... default: return null; }} */
    private static void writeGet(CodeBuilder code, ClassDesc record, List<Method> members) {
        List<SwitchCase> cases = new ArrayList<>();
        for (int i = 0; i < members.size(); i++) cases.add(SwitchCase.of(i, code.newLabel()));
        Label otherwise = code.newLabel();
        code.iload(2).lookupswitch(otherwise, cases);
        for (SwitchCase each : cases) {
            Method accessor = members.get(each.caseValue());
            ClassDesc result = describe(accessor.getReturnType());
            code.labelBinding(each.target())
                    .aload(1)
                    .checkcast(record)
                    .invokevirtual(record, accessor.getName(), MethodTypeDesc.of(result));
            ClassDesc box = boxOf(accessor.getReturnType());
            if (result.isPrimitive()) code.invokestatic(box, "valueOf", MethodTypeDesc.of(box, result));
            code.areturn();
        }
        code.labelBinding(otherwise).aconst_null().areturn();
    }

    /** {@code return new Record((First) values[0], ...);} */
    private static void writeCreate(CodeBuilder code, ClassDesc record, Class<?>[] parameters) {
        List<ClassDesc> described = new ArrayList<>();
        code.new_(record).dup();
        for (Class<?> parameter : parameters) {
            ClassDesc box = boxOf(parameter);
            code.aload(1).loadConstant(described.size()).aaload().checkcast(box);
            described.add(describe(parameter));
            if (parameter.isPrimitive())
                code.invokevirtual(box, parameter.getName() + "Value", MethodTypeDesc.of(described.getLast()));
        }
        code.invokespecial(record, INIT_NAME, MethodTypeDesc.of(CD_void, described))
                .areturn();
    }

    private static ClassDesc boxOf(Class<?> type) {
        return describe(MethodType.methodType(type).wrap().returnType());
    }

    private static ClassDesc describe(Class<?> type) {
        return type.describeConstable().orElseThrow();
    }
}
